import { z } from 'zod';

export const deviceIdSchema = z.string().regex(/^(cpu|opencl:(0|[1-9]\d*))$/);
export const deviceSchema = z.object({ id: deviceIdSchema, name: z.string(), kind: z.enum(['gpu', 'cpu']) });
export type Device = z.infer<typeof deviceSchema>;

export const deviceListSchema = z.object({
  devices: z.array(deviceSchema),
  default: deviceIdSchema,
  /** Why the default is the CPU, where it is. */
  notice: z.string().nullable(),
});
export type DeviceList = z.infer<typeof deviceListSchema>;
