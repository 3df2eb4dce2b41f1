import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/noto-sans-bengali/wght.css';
import '@fontsource-variable/noto-sans-jp/wght.css';
import { mount } from 'svelte';
import App from './shell/App.svelte';
import './styles/theme.css';
import './styles/controls.css';
import './styles/transcript.css';

mount(App, { target: document.body });
