// The panel's page. It tells the server what is on show, and shows what the server sends.

import { showControl, showOverview, wireControls } from './controls';
import { byId } from './dom';
import { setViewport, wireGestures } from './gestures';
import { showEntries, showRefs, wirePanes } from './panes';
import { showPicture, showVacancy } from './screen';
import { connect, send, type News, type Overview, type Sight } from './socket';

let lastSight: Sight | undefined;
let hasPage = false;

function watch(): void {
  const isShown = (id: string): boolean => !document.hidden && byId(id).offsetHeight > 0;
  send({ watch: { controls: !document.hidden, pictures: isShown('room'), refs: isShown('refs-pane') } });
}

function showStanding({ current }: Overview): void {
  hasPage = !!current && !current.withheld;
  if (!current) showVacancy(['No page is open', 'Enter an address above, or wait for the agent to open one.']);
  else showVacancy(current.withheld ? ['This page is not shown', current.withheld] : undefined);
}

function setOffline(offline: boolean): void {
  document.body.classList.toggle('offline', offline);
  for (const id of ['toolbar', 'tabs', 'new-tab']) byId(id).inert = offline;
}

wireControls();
wireGestures();
wirePanes();
document.addEventListener('visibilitychange', watch);
addEventListener('resize', watch);

connect({
  opened(): void {
    setOffline(false);
    byId('log').replaceChildren();
    watch();
  },
  closed(): void {
    setOffline(true);
    showOverview({ tabs: [], current: null });
    showRefs();
    showVacancy(['The panel has closed', 'The program that served it has stopped. Start it again for a new address.']);
    byId('status').textContent = 'Disconnected';
  },
  picture: showPicture,
  news({ overview, sight, log, takenOver }: News): void {
    if (takenOver !== undefined) showControl(takenOver);
    if (log) showEntries(log);
    if (sight) setViewport((lastSight = sight).viewport);
    if (overview) {
      showOverview(overview);
      showStanding(overview);
    }
    if (overview || sight) showRefs(hasPage ? lastSight : undefined);
  },
});
