import * as z from "zod";

/** A schema as clients get it: only keywords that every model API accepts and that help a model choose. */
export interface JsonSchema {
  type?: string;
  description?: string;
  enum?: string[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
}

/** Not `z.toJSONSchema`, which slows start-up to write keywords that would then be removed. */
export function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  const inner = innerOf(schema);
  const converted = inner ? jsonSchemaOf(inner) : convert(schema);
  return { ...converted, description: schema.description ?? converted.description };
}

/** The schema that checks the input, without its being optional, having a default or being transformed. */
export function unwrapped(schema: z.ZodType): z.ZodType {
  const inner = innerOf(schema);
  return inner ? unwrapped(inner) : schema;
}

function innerOf({ def }: z.ZodType): z.ZodType | undefined {
  const { innerType, in: input } = def as { innerType?: z.ZodType; in?: z.ZodType };
  return innerType ?? input;
}

function convert(schema: z.ZodType): JsonSchema {
  if (schema instanceof z.ZodEnum) return { type: "string", enum: schema.options.map(String) };
  if (schema instanceof z.ZodArray) {
    return { type: "array", items: jsonSchemaOf(schema.element as z.ZodType) };
  }
  if (schema instanceof z.ZodNumber) return { type: schema.format?.includes("int") ? "integer" : "number" };
  if (!(schema instanceof z.ZodObject)) return { type: schema.type === "record" ? "object" : schema.type };
  const fields = Object.entries<z.ZodType>(schema.shape);
  const required = fields.filter(([, field]) => !field._zod.optin).map(([name]) => name);
  return {
    type: "object",
    properties: Object.fromEntries(fields.map(([name, field]) => [name, jsonSchemaOf(field)])),
    required: required.length ? required : undefined,
  };
}
