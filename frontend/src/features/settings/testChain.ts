import { api, type Connection } from "../../api";

/** Calls each model of a chain, and says that they answered or throws what went wrong. */
export async function testChain(connection: Connection): Promise<string> {
  const { model, warning } = await api.testConnection(connection);
  if (warning) throw new Error(`The model responded, but ${warning}`);
  return connection.model.includes(",") ? "Every model responded." : `${model} responded.`;
}
