<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-nexus">
    <comment>NeXus file</comment>
    <sub-class-of type="application/x-hdf"/>
    <glob pattern="*.nxs"/>
    <glob pattern="*.cxi"/>
  </mime-type>
  <mime-type type="image/x-cbf">
    <comment>CBF detector image</comment>
    <magic><match type="string" offset="0" value="###CBF"/></magic>
    <glob pattern="*.cbf"/>
  </mime-type>
  <mime-type type="image/x-edf">
    <comment>ESRF detector image</comment>
    <glob pattern="*.edf"/>
  </mime-type>
  <mime-type type="image/x-mar">
    <comment>MAR or Rayonix detector image</comment>
    <glob pattern="*.mccd"/>
    <glob pattern="*.mar[0-9][0-9][0-9][0-9]"/>
  </mime-type>
  <mime-type type="image/x-bruker">
    <comment>Bruker detector image</comment>
    <glob pattern="*.sfrm"/>
    <glob pattern="*.gfrm"/>
  </mime-type>
</mime-info>
