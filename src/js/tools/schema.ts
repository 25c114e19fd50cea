// The shapes of the schemas that are generated from the Rust.

/** The part of JSON Schema that every model provider accepts. */
export type Schema = {
  type: 'string' | 'number' | 'integer' | 'boolean' | 'array' | 'object';
  description?: string;
  enum?: string[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
};

/** One row of the method table. */
export interface MethodSchema {
  /** Its name as a step, if it can be one. */
  step: string | null;
  /** Its arguments in the order that a person types them. `?` marks an optional one. */
  order: string[];
  /** Its arguments and options by name. */
  fields: Record<string, Schema>;
}
