/** A tool whose parameters are given by name: a string is a description, an array an enum, an object a schema. */
export function toolOf(name, description, parameters = undefined, rest = {}) {
  const schemaOf = (value) => {
    if (Array.isArray(value)) return { type: 'string', enum: value };
    return typeof value === 'string' ? { type: 'string', ...(value && { description: value }) } : value;
  };
  const inputSchema = parameters && {
    type: 'object',
    properties: Object.fromEntries(Object.entries(parameters).map(([key, value]) => [key, schemaOf(value)])),
    required: Object.keys(parameters),
  };
  return { name, ...(description && { description }), ...(inputSchema && { inputSchema }), ...rest };
}

export const NUMBER = { type: 'number' };
