export function stages() {}
