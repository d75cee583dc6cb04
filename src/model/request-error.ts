/** A mistake in what was asked, as opposed to a fault. Its message is for the user. */
export class RequestError extends Error {
  override name = 'RequestError';
}
