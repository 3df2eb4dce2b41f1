import manifest from '../package.json' with { type: 'json' };

export const SOFTWARE = `Tapescript ${manifest.version}`;
