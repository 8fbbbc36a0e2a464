import { AppBridge, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';

// What the specification gives an app that asks for no outside origin.
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

/** Runs in the browser: a chat that shows one app in a sandboxed frame, as high as the app asks. */
export async function show(html: string, result: any, hostContext: any, sandbox = 'allow-scripts') {
  const frame = document.createElement('iframe');
  frame.sandbox.value = sandbox;
  frame.style.cssText = 'display: block; width: 100%; height: 0; border: 0';
  document.body.style.margin = '0';
  document.body.replaceChildren(frame);
  const bridge = new AppBridge(null, { name: 'test', version: '1' }, {}, { hostContext });
  bridge.addEventListener('sizechange', ({ height }) => (frame.style.height = `${height}px`));
  const initialized = new Promise((done) => bridge.addEventListener('initialized', done));
  await bridge.connect(new PostMessageTransport(frame.contentWindow!, frame.contentWindow!));
  frame.srcdoc = html.replace('<meta', `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><meta`);
  await initialized;
  await bridge.sendToolInput({ arguments: {} });
  await bridge.sendToolResult(result);
  Object.assign(window, { bridge });
}
