// Writes the API's types and roles from the OpenAPI document on standard input, into the folder that is given.
import { writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import openapi, { astToString } from "openapi-typescript";

const [folder] = process.argv.slice(2);
const document = JSON.parse(await text(process.stdin));
const notice = "// Written by `make web` from the OpenAPI document.\n";

const operations = Object.values(document.paths).flatMap((item) => Object.values(item));
const roles = Object.fromEntries(operations.map((operation) => [operation.operationId, operation["x-role"]]).sort());

writeFileSync(`${folder}/schema.d.ts`, notice + astToString(await openapi(document, { defaultNonNullable: false })));
writeFileSync(`${folder}/roles.ts`, `${notice}export const leastRoles = ${JSON.stringify(roles, null, 2)} as const;\n`);
