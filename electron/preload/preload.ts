import { contextBridge, ipcRenderer } from 'electron';
import { channelOf, eventChannel, windowCallNames, type Bridge } from '../contract/bridge.ts';

const bridge: Bridge = {
  calls: Object.fromEntries(
    windowCallNames.map((name) => [name, (input: unknown) => ipcRenderer.invoke(channelOf(name), input)]),
  ) as Bridge['calls'],
  onEvent: (listener) => {
    ipcRenderer.on(eventChannel, (_sender, event: unknown) => {
      listener(event);
    });
  },
};

contextBridge.exposeInMainWorld('fiducial', bridge);
