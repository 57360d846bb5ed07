/** Opens a simulated scan in the real window, and calibrates it as a user would. */
export async function calibrateScan({ page, button, choose, step, field }, { file, table }) {
  await choose('Open frames…', file);
  await step('Geometry');
  await button(/^Arm and stage/).click();
  await choose('Load a table…', table);
  await page.getByRole('combobox', { name: 'The arm turns by' }).selectOption('tth');
  await page.getByRole('combobox', { name: 'Calibrant' }).selectOption('LaB6');
  for (const [name, value] of Object.entries({ Wavelength: '0.8', 'Pixel size': '172' })) {
    await field(name).fill(value);
    await field(name).press('Enter');
  }
  await button('Calibrate').click();
  await page.getByText(/^The arm turns by 1\.000|^The arm turns by 0\.999/).waitFor({ timeout: 120_000 });
  await button('Scan').click();
}
