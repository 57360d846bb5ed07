export const integrationFields = {};
