// The panel's page. It tells the server what is on show, and shows what the server sends.

import { showControl, showNeeds, showOverview, wireControls } from './controls';
import { byId } from './dom';
import { showSaved } from './files';
import { wireGestures } from './gestures';
import { copy, wireKeys } from './keys';
import { showEntries, showRefs, wirePanes } from './panes';
import { showPicker, showPopups } from './popups';
import { closePicker, wireQuestion } from './question';
import { clearPicture, setViewport, showPicture, showVacancy } from './screen';
import { connect, send, type News, type Overview, type Sight } from './socket';
import { wireTouch } from './touch';

let lastSight: Sight | undefined;
let hasPage = false;
let hasClosed = false;

function watch(): void {
  const isShown = (id: string): boolean => !document.hidden && byId(id).offsetHeight > 0;
  send({ watch: { controls: !document.hidden, pictures: isShown('room'), refs: isShown('refs-pane') } });
}

function showStanding({ current, isLost }: Overview): void {
  showPopups(current);
  hasPage = !!current && !current.withheld;
  if (isLost) showVacancy(['The browser has gone', 'It crashed or was closed. Enter an address to start it again.']);
  else if (!current) showVacancy(['No page is open', 'Enter an address above, or wait for the agent to open one.']);
  else showVacancy(current.withheld ? ['This page is not shown', current.withheld] : undefined);
}

function setOffline(offline: boolean): void {
  document.body.classList.toggle('offline', offline);
  for (const id of ['toolbar', 'tabs', 'new-tab']) byId(id).inert = offline;
}

wireControls();
wireGestures();
wireKeys();
wireTouch();
wireQuestion();
wirePanes();
addEventListener('blur', (): boolean => send({ left: {} }));
document.addEventListener('visibilitychange', watch);
addEventListener('resize', watch);

connect({
  opened(): void {
    setOffline(false);
    for (const id of ['log', 'saved']) byId(id).replaceChildren();
    watch();
  },
  closed(): void {
    setOffline(true);
    showOverview({ tabs: [], current: null });
    showRefs();
    showPopups(null);
    showNeeds({ request: null, held: [] });
    if (hasClosed) showVacancy(['The panel has closed', 'Start it again for a new address.']);
    else
      showVacancy(['The connection was lost', 'Trying again. If the program has stopped, start it for a new address.']);
    byId('status').textContent = 'Disconnected';
  },
  picture: showPicture,
  news({ overview, sight, log, takenOver, needs, saved, picker, copied, hasSwitched, isClosed }: News): void {
    hasClosed ||= !!isClosed;
    if (hasSwitched) {
      clearPicture();
      closePicker();
    }
    if (needs) showNeeds(needs);
    if (saved) showSaved(saved);
    if (picker) showPicker(picker);
    if (copied) copy(copied);
    if (takenOver !== undefined) showControl(takenOver);
    if (log) showEntries(log);
    lastSight = sight ?? lastSight;
    if (sight?.viewport) setViewport(sight.viewport);
    if (overview) {
      showOverview(overview);
      showStanding(overview);
    }
    if (overview || sight) showRefs(hasPage ? lastSight : undefined);
  },
});
