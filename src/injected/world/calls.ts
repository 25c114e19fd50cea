// The page's side of Rust's table of calls. `Calls` gives each entry its types.

import { forgetAvoided } from '../act/aim';
import { giveBackScrolling, noteFrameScrolling } from '../act/bring';
import { nativeDragBegan, takesDrop, watchForDrag, watchForDrop } from '../act/drag';
import { fillDirectly, prepareChoice, prepareFill } from '../act/field';
import { beforeSubmit, caretToEnd, focusBox, needsRetyping, pasteFill, prepareTyping, wasIgnored } from '../act/fill';
import { barPresses, explainMiss } from '../act/landing';
import { beginSeeking, beginSelecting, clickOutside, prepareToOpen, seekOption, waysToClose } from '../act/list';
import { focusedFrame, paste } from '../act/paste';
import { checkPoint, meant, prepareClick, prepareDrop, prepareHover, stateOf, toggleToClick } from '../act/pointer';
import { keysWereLost } from '../act/redrawn';
import { elementFor, Refusal } from '../act/refusal';
import { scroll, wheelMoved } from '../act/scroll';
import { drawRefs, maskSecrets, placeForPicture, unfoldPage, unstage, visit } from '../act/stage';
import { nextStep } from '../act/stepper';
import { aimThroughFrame, outOfFrame } from '../act/through-frames';
import { clearFiles, fileInputOf, filesArrived, filesVanished, prepareUpload, watchInput } from '../act/upload';
import { bindFrame } from '../dom/frames';
import { noteMark } from '../dom/marks';
import { rootOf } from '../dom/tree';
import type { Calls } from '../generated/calls';
import { Mark } from '../mark';
import { learnSheet } from '../see/hover';
import { locate, wasEnabledSinceLookup } from '../see/locate';
import { outlinesOf, viewportSize } from '../see/outlines';
import { nextChange, read, showsText } from '../see/read';
import { noteUsed } from '../see/refs';
import { secretValues } from '../see/secrets';
import { forgetCaches } from '../see/survey';
import { isOnShow } from '../see/surface';
import { tableIn } from '../see/table';
import { view } from '../see/view';
import { begin, end, inputDelivered, isAtRest, refreshMarks, settle } from './action';
import { fetchText } from './fetch-text';
import { expectPicker } from './file-picker';
import { describeDisplay, timeFrames } from './frame-rate';
import { fillCode, fillPassword, fillUsername, findLogin } from './login/fill';
import { isPastLogin } from './login/watch';
import { objectsToLeaving, selectedText } from './person/belongings';
import { pick, takePicker } from './person/picker';
import { showRequest, withdrawRequest } from './person/request';

/** Begins an action on the element numbered `id`. */
function use(id: number): Element {
  begin();
  const element = elementFor(id);
  if (wasEnabledSinceLookup(element)) throw new Refusal('disabled');
  noteUsed(id);
  return element;
}

/** Gives the page a task in which to show what the last input did. */
const nextTask = (): Promise<void> => new Promise((done: () => void): void => void setTimeout(done));

function afterFrames(count: number): Promise<void> {
  return new Promise((done: () => void): void => {
    const next = (): void => (count-- > 0 ? void requestAnimationFrame(next) : done());
    next();
    // Hidden documents are not painted.
    AbortSignal.timeout(100).onabort = (): void => done();
  });
}

export const calls: Calls = {
  begin,
  inputDelivered,
  settle: ({ question, look }) => settle(question, look),
  end,
  ping() {},
  // The last piece of work may have yet to draw its result.
  async isAtRest({ justSettled }) {
    if (!isAtRest(justSettled)) return false;
    await afterFrames(1).then(nextTask);
    return isAtRest(justSettled);
  },
  fetchText: ({ url, max }) => fetchText(url, max),
  afterNextPaint: () => afterFrames(2),
  nextChange,

  progress: () => ({ parsed: document.readyState !== 'loading', elements: document.getElementsByTagName('*').length }),
  bindFrame: ({ frame }, owner) => bindFrame(owner as HTMLElement, frame),
  noteHandler: (_, node) => noteMark(node, Mark.Handler),
  noteRootOf: (_, node) => noteMark(rootOf(node), Mark.ShadowRoot),
  learnSheet: ({ address, text }) => learnSheet(address, text),

  look({ request }) {
    if (request.within != null) elementFor(request.within);
    refreshMarks();
    return view(request);
  },
  locate({ wanted, max }) {
    refreshMarks();
    return locate(wanted, max);
  },
  read({ id, markdown, max }) {
    refreshMarks();
    return {
      parts: read(id === null ? document.documentElement : elementFor(id), markdown, max),
      secrets: secretValues(),
    };
  },
  table({ id, max }) {
    refreshMarks();
    return { table: tableIn(id === null ? undefined : elementFor(id), max), secrets: secretValues() };
  },
  showsText({ text }) {
    refreshMarks();
    return showsText(text);
  },
  isOnShow: ({ id }) => isOnShow(elementFor(id)),
  title: () => ({ title: document.title, secrets: secretValues() }),
  secretValues,
  viewportSize,
  outlinesOf: ({ listed }) => outlinesOf(listed),
  timeFrames: ({ count, measureMs, stallMs }) => timeFrames(count, measureMs, stallMs),
  describeDisplay,

  aimAt({ id, purpose, max }) {
    if (typeof purpose === 'object') {
      if (purpose.click.isFirstTry) forgetAvoided();
      return prepareClick(use(id), purpose.click.count, max);
    }
    forgetAvoided();
    if (purpose === 'drop') return prepareDrop(elementFor(id));
    return prepareHover(purpose === 'hover' ? use(id) : elementFor(id), max);
  },
  barPresses({ count }) {
    barPresses(count);
    noteFrameScrolling();
  },
  explainMiss: ({ max }) => explainMiss(max),
  aimThroughFrame: ({ frame, point, max }) => aimThroughFrame(frame, point, max),
  outOfFrame: ({ frame, point }) => outOfFrame(frame, point),
  checkPoint: ({ point }) => checkPoint(point),
  clickDirectly: ({ id }) => (elementFor(id) as HTMLElement).click(),
  watchForDrag,
  nativeDragBegan,
  watchForDrop,
  takesDrop,
  wheelMoved,
  scroll({ id, direction }) {
    begin();
    return scroll(id === null ? undefined : elementFor(id), direction ?? undefined);
  },

  prepareFill: ({ id, text, max }) => prepareFill(use(id), text, max),
  fillDirectly,
  focusBox: ({ index }) => nextTask().then(() => focusBox(index)),
  // Editors learn of a new selection from an event in a later task.
  afterSelectionChange: nextTask,
  pasteFill,
  caretToEnd,
  nextStep: () => nextTask().then(nextStep),
  needsRetyping,
  wasIgnored,
  beforeSubmit: ({ max }) => beforeSubmit(max),
  prepareTyping: ({ text }) => prepareTyping(text),
  keysWereLost,
  focusedFrame,
  paste: ({ text }) => paste(text),

  stateOf: ({ id }) => stateOf(elementFor(id)),
  toggleToClick: ({ id, on }) => toggleToClick(elementFor(id), on),
  prepareChoice({ id, wanted, max }) {
    const select = meant(use(id), 'select:not([aria-hidden=true])');
    if (select instanceof HTMLSelectElement) prepareChoice(select, wanted, max);
    return !!select;
  },
  beginSelecting: ({ id }) => beginSelecting(elementFor(id)),
  prepareToOpen,
  beginSeeking: ({ label }) => beginSeeking(label),
  async seekOption({ maySearch }) {
    forgetCaches();
    const sought = seekOption(maySearch);
    if (sought === 'notYet') await afterFrames(1).then(nextTask);
    return sought;
  },
  clickOutside,
  waysToClose({ succeeded }) {
    forgetCaches();
    return waysToClose(succeeded);
  },
  prepareUpload: ({ id }) => prepareUpload(elementFor(id)),
  prepareChooser: (_, input) => watchInput(input as HTMLInputElement),
  expectPicker: ({ expected }) => expectPicker(expected),
  clearFiles,
  filesArrived,
  filesVanished,
  fileInput: ({ id }) => fileInputOf(elementFor(id)),

  findLogin,
  fillUsername: ({ origin, name }) => fillUsername(origin, name),
  fillPassword: ({ origin, secret }) => fillPassword(origin, secret),
  fillCode: ({ origin, code }) => fillCode(origin, code),
  isPastLogin: ({ origin }) => isPastLogin(origin),

  takePicker,
  pick: ({ value }) => pick(value),
  selectedText,
  objectsToLeaving,
  showRequest: ({ message }) => showRequest(message),
  withdrawRequest,

  placeForPicture: ({ id, max }) => placeForPicture(elementFor(id), max),
  drawRefs: ({ listed, wholePage }) => drawRefs(listed, wholePage),
  unfoldPage,
  visit: ({ top, bottom }) => visit(top, bottom),
  maskSecrets,
  unstage() {
    unstage();
    giveBackScrolling();
  },
};
