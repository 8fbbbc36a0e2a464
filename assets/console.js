const REFRESH_MS = 2000;
const PATIENCE_MS = 15_000;

document.addEventListener('click', ({ target }) => {
  const button = target.closest('button[data-copied]');
  if (!button) return;
  getSelection().selectAllChildren(button.previousElementSibling);
  // The clipboard API exists only over HTTPS, and many homes use plain HTTP.
  if (!document.execCommand('copy')) return;
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = button.dataset.copied;
  setTimeout(() => (button.textContent = label), REFRESH_MS);
});

const served = new Map([...document.querySelectorAll('[data-live]')].map(({ id, innerHTML }) => [id, innerHTML]));

/** Leaves alone what is being pointed at or has the focus, so that a click never lands on a row that has just moved. */
function take(fresh) {
  for (const [id, before] of served) {
    const [shown, next] = [document.getElementById(id), fresh.getElementById(id)];
    if (next.innerHTML === before || shown.querySelector('button:hover, .button:hover, :focus-visible')) continue;
    served.set(id, next.innerHTML);
    shown.replaceChildren(...next.childNodes);
  }
}

/** Resolves to why the page is no longer live, if it is not. */
async function refresh() {
  const address = new URL(location.href);
  address.searchParams.delete('result');
  const response = await fetch(address, { redirect: 'manual', signal: AbortSignal.timeout(PATIENCE_MS) });
  if (response.type === 'opaqueredirect' || response.status === 401 || response.status === 403) return 'login';
  if (!response.ok) return 'server';
  const fresh = new DOMParser().parseFromString(await response.text(), 'text/html');
  // A sign-in in another tab brings a new key, and forms with the old one would be refused.
  const { value } = fresh.querySelector('[name=csrf]');
  for (const field of document.querySelectorAll('[name=csrf]')) field.value = value;
  take(fresh);
  return undefined;
}

function showStale(cause) {
  for (const warning of document.querySelectorAll('[data-stale]')) {
    const isMeant = warning.dataset.stale.split(' ').includes(cause);
    if (warning.hidden === isMeant) warning.hidden = !isMeant;
  }
  // A server that is only slow must still be told to stop.
  const isCutOff = cause !== undefined && cause !== 'slow';
  for (const button of document.querySelectorAll('main form button')) button.disabled = isCutOff;
}

// A search through a long journal takes seconds, and must leave the server time for its clients.
for (let tookMs = 0; served.size > 0;) {
  await new Promise((resolve) => {
    setTimeout(resolve, Math.min(PATIENCE_MS, Math.max(REFRESH_MS, 5 * tookMs)));
    document.onvisibilitychange = resolve;
  });
  const started = performance.now();
  if (!document.hidden) showStale(await refresh().catch(({ name }) => (name === 'TimeoutError' ? 'slow' : 'server')));
  tookMs = performance.now() - started;
}
