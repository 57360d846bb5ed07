import './bridge/no-eval.ts';
import '@fontsource-variable/inter/wght.css';
import './common/theme.css';
import './common/controls.css';
import { mount } from 'svelte';
import App from './shell/App.svelte';

mount(App, { target: document.body });
