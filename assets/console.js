const REFRESH_MS = 2000;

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

document.addEventListener('change', ({ target }) => {
  if (target.matches('[data-submits]')) target.form.requestSubmit();
});

const served = new Map([...document.querySelectorAll('[data-live]')].map(({ id, innerHTML }) => [id, innerHTML]));

/** Leaves alone what is being pointed at or has the focus, so that a click never lands on a row that has just moved. */
async function refresh() {
  const response = await fetch(document.querySelector('nav [aria-current=page]').href + location.search);
  const fresh = new DOMParser().parseFromString(await response.text(), 'text/html');
  for (const [id, before] of served) {
    const [shown, next] = [document.getElementById(id), fresh.getElementById(id)];
    if (!next || next.innerHTML === before || shown.querySelector('button:hover, :focus-visible')) continue;
    served.set(id, next.innerHTML);
    shown.replaceChildren(...next.childNodes);
  }
}

while (served.size > 0) {
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  if (!document.hidden) await refresh().catch(() => {});
}
