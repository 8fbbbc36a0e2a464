import { React, type Socket } from './admin.js';

/** Long enough for the components of one tab to share a request. */
const SHARED_MS = 2000;

/** Makes a hook that loads once for each visit of a tab. It gives undefined until then, and null after a failure. */
export function loader<Value>(load: (socket: Socket) => Promise<Value>): (socket: Socket) => Value | null | undefined {
  let loading: Promise<Value | null> | undefined;
  let last: Value | null | undefined;
  return (socket) => {
    const [value, setValue] = React.useState(last);
    React.useEffect(() => {
      loading ??= load(socket)
        .catch(() => null)
        .then((loaded) => {
          setTimeout(() => (loading = undefined), SHARED_MS);
          return (last = loaded);
        });
      void loading.then(setValue);
    }, [socket]);
    return value;
  };
}
