import { z } from 'zod';

// zod compiles its parsers with eval unless told not to, before any schema is made. The page's policy forbids eval.
z.config({ jitless: true });
