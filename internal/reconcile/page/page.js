// The page is whole without this script, which adds what depends on the reader's clock, and the search.
const stale = document.getElementById("stale"), title = document.title;

function showAge() {
  const minutes = Math.max(0, Math.floor((Date.now() - stale.dataset.made) / 60000));
  const [count, unit] = minutes < 120 ? [minutes, "minute"] : minutes < 2880 ? [minutes / 60, "hour"] : [minutes / 1440, "day"];
  const age = minutes ? new Intl.RelativeTimeFormat("en").format(-Math.floor(count), unit) : "just now";
  document.getElementById("age").textContent = ` (${age})`;
  stale.querySelector("span").textContent = age;
  stale.hidden = Date.now() <= stale.dataset.stale;
  document.title = (stale.hidden ? "" : "Out of date · ") + title;
}
showAge();
setInterval(showAge, 10000);

const find = document.getElementById("find");
function filter() {
  for (const job of document.querySelectorAll(".job")) {
    job.hidden = !job.dataset.name.toLowerCase().includes(find.value.trim().toLowerCase());
  }
}
if (find) {
  find.hidden = false;
  find.addEventListener("input", filter);
}

document.addEventListener("click", event => {
  const link = event.target.closest("a");
  if (link) {
    find.value = "";
    filter();
    document.querySelector(link.hash).open = true;
  }
});
