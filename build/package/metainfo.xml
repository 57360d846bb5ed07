<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.fiducial.Fiducial</id>
  <metadata_license>CC0-1.0</metadata_license>
  <name>Fiducial</name>
  <summary>Calibration of X-ray area detectors</summary>
  <description>
    <p>
      Fiducial fits a detector's geometry to powder rings, derives dark, flat and defect maps, and corrects and
      integrates image series. It keeps a history of runs, and exports to pyFAI, Dioptas, DIALS, XDS, CrystFEL and NeXus.
    </p>
  </description>
  <launchable type="desktop-id">fiducial.desktop</launchable>
  <provides>
    <binary>fiducial</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
