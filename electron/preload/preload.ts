import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { callsSwitch, channelOf, eventChannel, lineChannel, type Bridge } from '../contract/bridge.ts';

/** The little of the DOM that is needed here, so that the main process's types stay without it. */
declare const window: {
  addEventListener: (
    type: 'message',
    listener: (event: { source: unknown; data: unknown; ports: never[] }) => void,
  ) => void;
};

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

window.addEventListener('message', ({ source, data, ports }) => {
  if (source === window && data === lineChannel) ipcRenderer.postMessage(lineChannel, null, [...ports]);
});
