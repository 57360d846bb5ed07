const titles: Partial<Record<string, string>> = {
  noise: 'Read noise',
  flat: 'Flat field',
  min: 'Minimum',
  max: 'Maximum',
  count: 'Valid samples',
  clipped_variance: 'Clipped variance',
};

/** `dark_variance` is "Dark, variance", and `pedestal/1` is "Pedestal G1". */
export function titleOf(key: string): string {
  const [name = key, stage] = key.split('/');
  if (stage !== undefined) return `${titleOf(name)} G${stage}`;
  const title = titles[name];
  if (title) return title;
  if (name.endsWith('_variance')) return `${titleOf(name.slice(0, -'_variance'.length))}, variance`;
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

export const unitOf = (written = ''): string => written.replaceAll('^2', '²');
