// A link carries its code or secret in the fragment, which browsers do not send. Post it, and take
// it out of the address bar.

function useFragment() {
  const key = location.hash.slice(1);
  if (!/^[\w-]{12,}$/.test(key) || document.getElementById(key)) return;
  history.replaceState(null, "", location.pathname);
  const form = document.getElementById("key");
  form.elements.key.value = key;
  form.submit();
}

addEventListener("hashchange", useFragment);
useFragment();
