// The actions as steps of `browser_act`. The tool's description and the prompt's commands are made from this.

/** Each action's arguments, in the order that a person types them. `?` marks an optional one. */
export const STEPS: Readonly<Record<string, readonly string[]>> = {
  click: ['ref'],
  fill: ['ref', 'text'],
  press: ['combo'],
  type: ['text'],
  select: ['ref', 'values'],
  check: ['ref', 'on?'],
  hover: ['ref'],
  drag: ['from', 'to'],
  clickAt: ['x', 'y'],
  scroll: ['direction?', 'ref?'],
  upload: ['ref', 'paths'],
  answerDialog: ['accept', 'text?'],
  waitFor: ['text?', 'gone?', 'url?', 'ref?'],
  fillCredential: ['id?'],
  navigate: ['url'],
  back: [],
  forward: [],
  reload: [],
  open: ['url?'],
  selectTab: ['id'],
  closeTab: ['id?'],
};

/** The part of JSON Schema that every model provider accepts. */
export type Schema = {
  type: 'string' | 'number' | 'integer' | 'boolean' | 'array' | 'object';
  description?: string;
  enum?: string[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
};

const string: Schema = { type: 'string' };
const strings: Schema = { type: 'array', items: string };

export const CLICK_OPTIONS: Record<string, Schema> = {
  button: { type: 'string', enum: ['left', 'right', 'middle'] },
  count: { type: 'integer', description: '2 for a double click' },
  modifiers: { ...strings, description: 'Keys to hold, such as ctrl or shift' },
};

export const STEP_FIELDS: Record<string, Schema> = {
  action: { type: 'string', enum: Object.keys(STEPS) },
  ref: string,
  target: {
    type: 'object',
    description:
      'In place of ref, for an element not listed yet: its exact name and optionally its role, or a CSS selector',
    properties: { name: string, role: string, selector: string },
  },
  text: string,
  submit: { type: 'boolean', description: 'fill: then press Enter' },
  combo: string,
  values: { ...strings, description: 'Labels or values of the options' },
  on: { type: 'boolean' },
  from: { type: 'string', description: 'A ref' },
  to: { type: 'string', description: 'A ref' },
  x: { type: 'number', description: 'CSS pixels' },
  y: { type: 'number' },
  direction: { type: 'string', enum: ['up', 'down', 'left', 'right', 'top', 'bottom'] },
  paths: strings,
  accept: { type: 'boolean' },
  gone: { type: 'string', description: 'Text that must disappear' },
  url: string,
  id: string,
  ...CLICK_OPTIONS,
};
