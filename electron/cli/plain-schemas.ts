// A command uses each schema a few times, which does not repay compiling it.
import { z } from 'zod';

z.config({ jitless: true });
