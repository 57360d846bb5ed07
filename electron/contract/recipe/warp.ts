export const warpFields = {};
