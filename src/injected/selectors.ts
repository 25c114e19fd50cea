// Selectors that both worlds use.

export const NATIVE_CONTROLS = 'a[href],button,input,select,textarea,summary';
