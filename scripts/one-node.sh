# shellcheck shell=bash
# Source this for a quick start of Open MPI when all ranks are on this machine. It then looks for no fabric, no ssh
# and no X display. What is set already wins.

if [[ ! ${OMPI_MCA_pml-}${OMPI_MCA_mtl-}${OMPI_MCA_btl-} ]]; then
    export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
fi
export OMPI_MCA_plm=${OMPI_MCA_plm-isolated} HWLOC_COMPONENTS=${HWLOC_COMPONENTS--gl}
