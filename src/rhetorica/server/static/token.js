// The server's token, which comes in the address. A cookie would show it to the host's other ports.

const REMEMBERED = "rhetorica-token";

function remembered() {
  try {
    return localStorage.getItem(REMEMBERED);
  } catch {
    return null;
  }
}

let token = new URLSearchParams(location.search).get("token") ?? remembered();
// Out of the address bar, and so out of bookmarks and pictures of the screen.
if (location.search) history.replaceState(null, "", location.pathname + location.hash);

/** After a restart, another tab may have been given the new token. @param {RequestInit} options */
export async function postWithToken(options) {
  const post = () =>
    fetch("editor", {
      ...options,
      method: "POST",
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      // Under the page's own policy, some browsers would not say where the request comes from.
      referrerPolicy: "same-origin",
    });
  let response = await post();
  if (response.status === 401 && remembered() !== token) {
    token = remembered();
    response = await post();
  }
  try {
    if (response.ok && token) localStorage.setItem(REMEMBERED, token);
  } catch {
    // Without storage, the token lasts until the page is reloaded.
  }
  return response;
}
