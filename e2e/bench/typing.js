// Runs after the report's own script. It times the first layout and each key of some searches, and leaves only the figures.
{
  const laidOut = () => (document.body.offsetHeight, performance.now());
  const opened = laidOut();
  const box = document.getElementById("filter");
  let slowest = 0;
  for (const search of ["1999", "config-1", "/etc/app/conf.d/3.conf"]) {
    for (let typed = 0; typed <= search.length; typed++) {
      const began = performance.now();
      box.value = search.slice(0, typed);
      box.dispatchEvent(new Event("input"));
      slowest = Math.max(slowest, laidOut() - began);
    }
    if (!document.getElementById("panel")) throw new Error(`nothing was found for ${search}`);
  }
  document.body.replaceChildren(`opens in ${Math.round(opened)} ms, slowest key ${Math.round(slowest)} ms`);
}
