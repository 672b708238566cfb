// Tells the preview what its frames do not show. It runs in every frame, out of the reach of the page's scripts.
(() => {
  const maxOptions = 1000;
  const maxCopied = 1 << 20;
  const tell = (news) => report(JSON.stringify(news));
  const targetOf = (event) => event.composedPath()[0];
  const onUser = (type, listener, capture = true) =>
    addEventListener(type, (event) => event.isTrusted && listener(event, targetOf(event)), capture);

  let cursor;
  onUser("mouseover", (_, target) => {
    if (!(target instanceof Element)) return;
    let now = getComputedStyle(target).cursor.split(",").at(-1).trim();
    if (now === "auto") now = target.isContentEditable ? "text" : "default";
    if (now !== cursor) tell({ cursor: (cursor = now) });
  });

  // It hears the event last, when the page has put in what it wants copied.
  for (const type of ["copy", "cut"])
    onUser(
      type,
      (event, target) => {
        const copied = event.defaultPrevented ? event.clipboardData.getData("text/plain") : String(getSelection());
        if (copied && target.type !== "password") tell({ copied: copied.slice(0, maxCopied) });
      },
      false,
    );
  addEventListener("preview-copy", ({ detail }) => {
    if (navigator.userActivation.isActive && detail) tell({ copied: String(detail).slice(0, maxCopied) });
  });

  let select;
  function openList(event, target) {
    const found = target.closest?.("select");
    if (!found || found.disabled || found.multiple || found.size > 1) return;
    if (getComputedStyle(found).appearance === "base-select") return; // the page draws this one
    event.preventDefault();
    (select = found).focus();
    let { x, y, width, height } = found.getBoundingClientRect();
    for (let view = window; view.frameElement; view = view.parent) {
      const frame = view.frameElement.getBoundingClientRect();
      [x, y] = [x + frame.x, y + frame.y];
    }
    const usable = [...found.options].filter((option) => !option.matches(":disabled") && !option.hidden);
    const options = usable.slice(0, maxOptions).map(({ index, label, selected, parentElement }) => ({
      index,
      selected,
      label: label.slice(0, 200),
      group: parentElement.label?.slice(0, 200),
    }));
    if (options.length > 0) tell({ list: { box: { x, y, width, height }, options } });
  }
  onUser("mousedown", (event, target) => event.button === 0 && openList(event, target));
  onUser("keydown", (event, target) => {
    if ([" ", "Enter", "F4"].includes(event.key) || (event.altKey && event.key.startsWith("Arrow"))) openList(event, target);
  });
  globalThis.choose = (index) => {
    if (select.selectedIndex === index) return;
    select.selectedIndex = index;
    for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
  };

  // A field stays one for a password while "Show password" makes it one for text.
  const passwords = new Set();
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) if (oldValue === "password") passwords.add(target);
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
  onUser("input", (_, target) => {
    if (target.type === "password" || /-password/.test(target.autocomplete)) passwords.add(target);
    if (passwords.has(target) && target.value) tell({ password: target.value });
  });
  globalThis.mask = () => {
    for (const field of passwords) field.type = "password";
  };
})();
