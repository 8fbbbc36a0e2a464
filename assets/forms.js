// Loaded before the page is shown: the second click of a double click can land on the page that the first one led to.
{
  const DOUBLE_CLICK = { ms: 500, pixels: 8 };
  // Nobody reads a question and answers it this fast, without moving the hand.
  const UNREAD = { ms: 2000, pixels: 30 };
  const ANSWERS = '[value=approve], #result button, form[method=post] .danger';
  // After this long, a form that got no answer may be sent again.
  const PATIENCE_MS = 5000;
  const openedAt = Date.now();
  let sent;

  const onClick = (event) => {
    const { target, detail, screenX, screenY } = event;
    // A key has no place and counts no clicks.
    if (detail === 0 || !target.closest('button, a.button')) return;
    const now = Date.now();
    const [at, x, y] = JSON.parse(sessionStorage.getItem('lastClick') ?? '[0, 0, 0]');
    const { ms, pixels } = target.closest(ANSWERS) && at <= openedAt ? UNREAD : DOUBLE_CLICK;
    const isSecond = now - at < ms && Math.hypot(screenX - x, screenY - y) < pixels;
    if (isSecond) event.preventDefault();
    else sessionStorage.setItem('lastClick', JSON.stringify([now, screenX, screenY]));
  };

  // The system's own count, which follows the person's setting for how slow a double click may be.
  addEventListener('click', (event) => {
    if (event.detail > 1 && event.target.closest('button, a.button')) event.preventDefault();
  });
  addEventListener('click', onClick);

  addEventListener('keydown', (event) => {
    if (event.repeat && event.key === 'Enter' && !event.target.matches('textarea')) event.preventDefault();
  });

  addEventListener('submit', (event) => {
    const { target: form, submitter } = event;
    if (form.method !== 'post') return;
    if (sent?.form === form && sent.submitter === submitter && Date.now() - sent.at < PATIENCE_MS)
      event.preventDefault();
    else sent = { form, submitter, at: Date.now() };
  });

  // Back can bring a page out of memory, with states and secrets that no longer hold.
  addEventListener('pageshow', ({ persisted }) => {
    if (persisted) location.reload();
  });
}
