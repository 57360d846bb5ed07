import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { callsSwitch, channelOf, eventChannel, type Bridge } from '../contract/bridge.ts';

const names = process.argv.find((argument) => argument.startsWith(callsSwitch))?.slice(callsSwitch.length) ?? '';

const bridge: Bridge = {
  calls: Object.fromEntries(
    names.split(',').map((name) => [name, (input: unknown) => ipcRenderer.invoke(channelOf(name), input)]),
  ) as Bridge['calls'],
  pathOf: (file) => webUtils.getPathForFile(file),
  onEvent: (listener) => {
    ipcRenderer.on(eventChannel, (_sender, event: unknown) => {
      listener(event);
    });
  },
};

contextBridge.exposeInMainWorld('fiducial', bridge);
