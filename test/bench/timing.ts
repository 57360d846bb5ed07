export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
export const digits = (value) => Number(value.toPrecision(3));
