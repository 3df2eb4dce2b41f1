import './prepare.js';

// npm runs scripts in the package's folder, but paths are meant from where the user stands.
process.chdir(process.env.INIT_CWD ?? '.');
await import(new URL('../../dist/cli.js', import.meta.url).href);
