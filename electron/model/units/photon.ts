const planckTimesLightSpeed = 1.2398419843320026e-9;

/** In keV, for a wavelength in metres. */
export const photonEnergy = (wavelength: number): number => planckTimesLightSpeed / wavelength;
/** In metres, for an energy in keV. */
export const photonWavelength = (energy: number): number => planckTimesLightSpeed / energy;
