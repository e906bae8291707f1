// The page's address holds what it shows, as in `#solve?board=1,2/0,3`. A fragment never reaches
// the server.

/** Browsers limit how often a page may change its address, so changes wait this many milliseconds. */
const DELAY = 300;

let pending = "";
let timer = 0;

/** The settings in the address. */
export const linkSettings = () => new URLSearchParams(location.hash.split("?")[1]);

/**
 * @param {string} view
 * @param {Record<string, string>} settings
 */
export function writeLink(view, settings) {
  const query = new URLSearchParams(settings).toString();
  pending = `#${view}?${query.replaceAll("%2C", ",").replaceAll("%2F", "/")}`;
  clearTimeout(timer);
  // The change must not replace an address that the visitor has chosen meanwhile.
  const before = location.hash;
  timer = setTimeout(() => location.hash === before && currentLink(), DELAY);
}

/** Brings the address up to date, and returns it. */
export function currentLink() {
  history.replaceState(null, "", pending);
  return location.href;
}
