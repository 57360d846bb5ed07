/** A smooth distortion of some pixels, like a taper's: where the pixel at this place really lies. */
export function plantedPlace([rows, columns], row: number, column: number): [number, number] {
  const [y, x] = [(2 * row) / rows - 1, (2 * column) / columns - 1];
  const barrel = 3 * (x * x + y * y);
  return [row + barrel * y + 1.2 * Math.sin(3 * x + 1), column + barrel * x + 1.5 * x * y + 0.8 * Math.cos(4 * y)];
}

/** Simulated counts of a turned grid of holes under that distortion, with uneven light, noise and hot pixels. */
export function holeGridImage(
  shape,
  { pitch = 16, radius = 2.5, hexagonal = false, dark = false, peak = 3000, placeOf = plantedPlace } = {},
) {
  let state = 12345;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const turn = 0.07;
  const [slant, height] = hexagonal ? [0.5, Math.sqrt(0.75)] : [0, 1];
  return Array.from({ length: shape[0] * shape[1] }, (_, i) => {
    const [row, column] = [Math.floor(i / shape[1]) + 0.5, (i % shape[1]) + 0.5];
    const [y, x] = placeOf(shape, row, column).map((place) => place / pitch);
    const [u, v] = [y * Math.cos(turn) + x * Math.sin(turn) + 0.3, x * Math.cos(turn) - y * Math.sin(turn) + 0.6];
    const line = Math.round(v / height);
    const distance = pitch * Math.hypot(u - line * slant - Math.round(u - line * slant), v - line * height);
    const open = 1 / (1 + Math.exp((distance - radius) / 0.5));
    const light = Math.exp((-1.2 * ((row / shape[0] - 0.4) ** 2 + (column / shape[1] - 0.55) ** 2)) / 0.5);
    const counts = 20 + peak * light * (dark ? 1 - 0.9 * open : open);
    const noise = Math.sqrt(-2 * counts * Math.log(random())) * Math.cos(2 * Math.PI * random());
    return random() < 2e-4 ? 40000 : Math.max(0, Math.round(counts + noise));
  });
}
