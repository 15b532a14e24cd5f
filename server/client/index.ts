// The library that the package exports.
export { StetError } from './error.ts';
export type { ConnectOptions } from './connection/options.ts';
export { connect, Stet, type RequestOptions } from './stet.ts';
export type { EditorsResult, EditorState } from '../protocol/editors.ts';
export type * from '../protocol/refusals.ts';
export type { Method, Params, Results } from '../protocol/requests.ts';
export type * from '../protocol/results.ts';
export type { Edit, Target } from '../protocol/targets.ts';
export { toolDefinitions, type JsonSchema, type ToolDefinition } from './tools/definitions.ts';
export { toolsFor, type Provider } from './tools/providers.ts';
export { createTools, type ToolOptions, type Tools } from './tools/index.ts';
export { repairEdit, type Repair, type RepairOptions } from './tools/repair/index.ts';
export { hostRoot } from '../install/roots.ts';
export type { ToolResult } from './tools/result.ts';
export { parseXmlCalls, XmlCallParser, type XmlCall } from './tools/input/xml.ts';
