import './bridge/no-eval.ts';
import '@fontsource-variable/inter/wght.css';
import './common/theme.css';
import './common/controls.css';
import { mount } from 'svelte';
import { provide } from './bridge/api.ts';
import { electronProvider } from './bridge/electron-provider.ts';
import App from './shell/App.svelte';

provide(electronProvider());
mount(App, { target: document.body });
