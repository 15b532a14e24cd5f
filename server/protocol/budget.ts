/** A `budget` is in tokens. This turns it into characters, on both sides of the socket. */
export const CHARACTERS_PER_TOKEN = 3.5;
