"""pyFAI's attenuation coefficients in 1/m, for a JSON list of energies in keV."""

import json
import sys

from pyFAI.detectors.sensors import ALL_MATERIALS

energies = json.loads(sys.argv[1])
json.dump({name: [material.mu(e, "m") for e in energies] for name, material in ALL_MATERIALS.items()}, sys.stdout)
