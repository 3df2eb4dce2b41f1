/** With these, Chromium can look up no name and use no proxy. Models are downloaded by the back end. */
export const CLOSED_NETWORK = {
  'host-resolver-rules': 'MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  'no-proxy-server': '',
};
