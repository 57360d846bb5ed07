import type { Builder, BuilderInput, Built } from './builder.ts';

export class LinearityBuilder implements Builder<'linearity'> {
  build({ recipe }: BuilderInput): Promise<Built<'linearity'> | undefined> {
    const { coefficients } = recipe.linearity;
    return Promise.resolve(coefficients.some(Boolean) ? { effect: { linearity: coefficients } } : undefined);
  }
}
