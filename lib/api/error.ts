/** An answer of the form `{"error": {"code", "message"}}`: thrown by a route to send one, and by the client on getting one. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly status: number;
  readonly code: string;

  constructor(status: number, code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}
