// The four tools, as the `tools` of a request to each provider's API.
import { toolDefinitions, type JsonSchema, type ToolDefinition } from './definitions.ts';

const providers = {
  anthropic: ({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema }),
  // Left unsaid, `strict` is tried, and a model must then fill in every field.
  responses: ({ name, description, inputSchema }) => ({
    type: 'function',
    name,
    description,
    parameters: inputSchema,
    strict: false,
  }),
  // Servers of many makes speak this API, so it gets the schema that the strictest of them takes.
  chat: ({ name, description, inputSchema }) => ({
    type: 'function',
    function: { name, description, parameters: withoutOpenObjects(inputSchema) },
  }),
  gemini: ({ name, description, inputSchema }) => ({ name, description, parametersJsonSchema: inputSchema }),
} satisfies Record<string, (tool: ToolDefinition) => object>;

/** `responses` and `chat` are OpenAI's two APIs. `gemini` gives `functionDeclarations`. */
export type Provider = keyof typeof providers;

export function toolsFor<P extends Provider>(provider: P): ReturnType<(typeof providers)[P]>[] {
  if (!Object.hasOwn(providers, provider))
    throw new Error(`There is no provider "${provider}". There are ${Object.keys(providers).join(', ')}.`);
  return toolDefinitions.map((tool) => providers[provider](tool) as ReturnType<(typeof providers)[P]>);
}

/**
 * Gemini's compatible endpoint refuses an object with no properties, and an array of anything. The tools take
 * such a field as JSON text too. A `value` that is text means text, so there `newText` has to serve.
 */
function withoutOpenObjects(schema: JsonSchema): JsonSchema {
  const { properties, items, anyOf } = schema;
  if (anyOf) {
    const takesText = anyOf.some(({ type }) => type === 'string');
    const kept = anyOf.filter((each) => !takesText || !(isOpen(each) || each.type === 'null'));
    return { ...schema, anyOf: kept.map(withoutOpenObjects) };
  }
  if (isOpen(schema)) return { type: 'string', description: 'JSON' };
  const inner = Object.entries(properties ?? {}).map(([name, each]) => [name, withoutOpenObjects(each)]);
  return {
    ...schema,
    ...(properties && { properties: Object.fromEntries(inner) }),
    ...(items && { items: withoutOpenObjects(items) }),
  };
}

function isOpen({ type, properties, items }: JsonSchema): boolean {
  return (type === 'object' && !properties) || (type === 'array' && !items?.type && !items?.anyOf);
}
