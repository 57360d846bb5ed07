import { defineConfig } from '@playwright/test';
import windowConfig from '../playwright.config.ts';

export default defineConfig(windowConfig, { testDir: '.', outputDir: '../../out/playwright', timeout: 1_800_000 });
