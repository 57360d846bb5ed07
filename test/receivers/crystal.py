"""dxtbx and nxmx, for DIALS, NeXus and XDS. See answer.py."""

import json
import os
import pickle
import tempfile

import dxtbx
import h5py
import libtbx.phil
import numpy as np
import nxmx
from answer import assemble, digest, panel_of, serve
from dxtbx.masking import mask_untrusted_rectangle
from dxtbx.model import DetectorFactory, ExperimentList
from dxtbx.model.experiment_list import ExperimentListFactory
from iotbx.xds import xds_inp
from scitbx.array_family import flex

# The part of dials.generate_mask's parameters that is used.
MASK_PARAMETERS = """
untrusted
  .multiple = True
{
  panel = None
    .type = int
  rectangle = None
    .type = ints(4)
}
"""


def from_detector(detector, beam, boxes, probes):
    def position(row, column):
        index, slow, fast = panel_of(boxes, row, column)
        x, y, z = detector[index].get_pixel_lab_coord((fast + 0.5, slow + 0.5))
        return [y / 1000, x / 1000, -z / 1000]

    answer = {"positions": [position(*probe) for probe in probes], "boxes": boxes}
    if beam is not None:
        assert np.allclose(beam.get_sample_to_source_direction(), (0, 0, 1), atol=1e-9)
        answer["wavelength"] = beam.get_wavelength() * 1e-10
        answer["polarization"] = [beam.get_polarization_fraction(), *beam.get_polarization_normal()]
    return answer | {"trusted": detector[0].get_trusted_range()}


def boxes_of(detector):
    return [(*panel.get_raw_image_offset()[::-1], *panel.get_image_size()[::-1]) for panel in detector]


def from_good(export, boxes, good):
    return assemble(export["shape"], boxes, [~part.as_numpy_array() for part in good])


def save(experiment, boxes, export):
    """Writes dxtbx's own experiment list, where one is asked for."""
    if "saved" in export:
        for panel, (top, left, _, _) in zip(experiment.detector, boxes, strict=True):
            panel.set_raw_image_offset((int(left), int(top)))
        ExperimentList([experiment]).as_file(export["saved"])


def dials(export):
    files = export["files"]
    (experiment,) = ExperimentListFactory.from_json_file(files["geometry"])
    boxes = boxes_of(experiment.detector)
    save(experiment, boxes, export)
    answer = from_detector(experiment.detector, experiment.beam, boxes, export["probes"])
    if "mask" in files:
        good = [flex.bool(flex.grid(*box[2:]), True) for box in boxes]
        parameters = libtbx.phil.parse(MASK_PARAMETERS).fetch(libtbx.phil.parse(file_name=files["mask"])).extract()
        for region in parameters.untrusted:
            mask_untrusted_rectangle(good[region.panel], *region.rectangle)
        with open(files["maskPickle"], "rb") as file:
            pickled = pickle.load(file)
        in_panels = [panel.get_untrusted_rectangle_mask() for panel in experiment.detector]
        answer["mask"] = from_good(export, boxes, good)
        assert answer["mask"] == from_good(export, boxes, pickled) == from_good(export, boxes, in_panels)
    return answer


def nexus(export):
    """The nxmx package's chain of transformations."""
    with h5py.File(export["files"]["geometry"]) as file:
        entry = nxmx.NXmx(file).entries[0]
        instrument = entry.instruments[0]
        detector = instrument.detectors[0]
        boxes = [(*module.data_origin, *module.data_size) for module in detector.modules]
        places = [panel_of(boxes, *probe) for probe in export["probes"]]

        def placement(module):
            axes = module.slow_pixel_direction, module.fast_pixel_direction
            chain = nxmx.get_cumulative_transformation(nxmx.get_dependency_chain(axes[1].depends_on))[0]
            return chain, [axis[0].to("mm").magnitude * axis.vector for axis in axes]

        placements = [placement(module) for module in detector.modules]

        def position(index, slow, fast):
            chain, steps = placements[index]
            x, y, z, _ = chain @ [*((slow + 0.5) * steps[0] + (fast + 0.5) * steps[1]), 1] / 1000
            return [y, -x, z]

        answer = {"positions": [position(*place) for place in places], "boxes": boxes, "places": places}
        answer["wavelength"] = instrument.beams[0].incident_wavelength.to("m").magnitude
        if "beam_center_x" in detector:
            answer["beam"] = [detector.beam_center_y.magnitude, detector.beam_center_x.magnitude]
        answer |= {
            "definition": entry.definition,
            "start": entry.start_time.isoformat(),
            "serial": detector.serial_number,
        }
        notes = {name: note for name, note in file["/entry/process"].items() if isinstance(note, h5py.Group)}
        answer["notes"] = {name: json.loads(note["data"][()]) for name, note in notes.items()}
        rows, columns = np.array(export["probes"]).T
        if "flatfield" in detector:
            assert detector["flatfield"].attrs["description"].startswith("A factor")
            answer["flat"] = 1 / detector["flatfield"][()][rows, columns]
        if "incident_polarization_stokes" in instrument.beams[0]:
            answer["stokes"] = instrument.beams[0]["incident_polarization_stokes"][()]
        if detector.pixel_mask is not None:
            bits = detector.pixel_mask[()]
            answer |= {"mask": digest(bits & 0xFFFF), "bits": bits[rows, columns]}
    return answer


def nexus_in_dials(export):
    """As dials.import opens it."""
    path = export["files"]["geometry"]
    (experiment,) = ExperimentListFactory.from_filenames([path])
    with h5py.File(path) as file:
        modules = nxmx.NXmx(file).entries[0].instruments[0].detectors[0].modules
        boxes = [(*module.data_origin, *module.data_size) for module in modules]
    save(experiment, boxes, export)
    answer = from_detector(experiment.detector, experiment.beam, boxes, export["probes"])
    good = dxtbx.load(path).get_static_mask()
    return answer | ({"mask": from_good(export, boxes, good)} if good else {})


def xds(export):
    # The fragment with the scan that its user adds. dxtbx remembers a file by its path.
    path = os.path.join(tempfile.mkdtemp(dir="."), "XDS.INP")
    with open(export["files"]["geometry"]) as fragment, open(path, "w") as whole:
        whole.write(fragment.read() + "DATA_RANGE= 1 10\nSTARTING_ANGLE= 0\nOSCILLATION_RANGE= 0.1\n")
    models, keywords = dxtbx.load(path), xds_inp.reader()
    keywords.read_file(path)
    boxes = boxes_of(models.get_detector())
    answer = from_detector(models.get_detector(), models.get_beam(), boxes, export["probes"])
    # dxtbx's writer turns a panel's rectangle f0, s0, f1, s1 into f0, f1 + 1, s0, s1 + 1.
    whole = DetectorFactory.simple("PAD", 1, (0, 0), "+x", "-y", (1, 1), (keywords.nx, keywords.ny))[0]
    for x0, x1, y0, y1 in keywords.untrusted_rectangle:
        whole.add_mask(x0, y0, x1 - 1, y1 - 1)
    answer["mask"] = digest(~whole.get_untrusted_rectangle_mask().as_numpy_array())
    answer["origin"] = [keywords.orgx, keywords.orgy]
    answer["beamLength"] = np.linalg.norm(keywords.incident_beam_direction)
    if len(boxes) == 1:
        answer["beamSpot"] = models.get_detector()[0].get_ray_intersection_px(models.get_beam().get_s0())
    return answer | {"rectangles": keywords.untrusted_rectangle[:10]}


def xds_formula(export):
    """The keywords as iotbx reads them, in the formula of the chapter "Coordinate systems" of XDS's manual."""
    keywords = xds_inp.reader()
    keywords.read_file(export["files"]["geometry"])

    def system(x_axis, y_axis):
        return np.transpose([x_axis, y_axis, np.cross(x_axis, y_axis)])

    detector = system(keywords.direction_of_detector_x_axis, keywords.direction_of_detector_y_axis)
    origin = detector @ [-keywords.orgx * keywords.px, -keywords.orgy * keywords.py, keywords.detector_distance]
    across, along = keywords.rotation_axis, keywords.incident_beam_direction
    to_ours = np.array([np.cross(across, along), across, along]) / 1000
    boxes = [(y1 - 1, x1 - 1, y2 - y1 + 1, x2 - x1 + 1) for x1, x2, y1, y2 in keywords.segment or []]

    def position(row, column):
        pixel = np.array([(column + 1) * keywords.px, (row + 1) * keywords.py, 0])
        if boxes:
            i = panel_of(boxes, row, column)[0]
            pixel -= [keywords.segment_orgx[i] * keywords.px, keywords.segment_orgy[i] * keywords.py, 0]
            pixel[2] = keywords.segment_distance[i]
            pixel = system(keywords.direction_of_segment_x_axis[i], keywords.direction_of_segment_y_axis[i]) @ pixel
        return to_ours @ (detector @ pixel + origin)

    return xds(export | {"probes": []}) | {"positions": [position(*probe) for probe in export["probes"]]}


def frame(export):
    """The geometry that a frame's own header gives."""
    models = dxtbx.load(export["files"]["frame"])
    return from_detector(models.get_detector(), None, boxes_of(models.get_detector()), export["probes"])


serve(
    {
        "frame": frame,
        "dials": dials,
        "nexus": nexus,
        "nexusInDials": nexus_in_dials,
        "xds": xds,
        "xdsFormula": xds_formula,
    }
)
