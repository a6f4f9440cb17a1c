FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends libfmt-dev nlohmann-json3-dev
# Put the git URL of your copy of Tenure here.
ARG TENURE_URL=
RUN git clone --depth 1 "${TENURE_URL:?set it in .clusterfuzzlite/Dockerfile}" $SRC/tenure
# ClusterFuzzLite's build context is the checkout. OSS-Fuzz's is a folder of its own, with copies of
# this file and project.yaml.
COPY . $SRC/mine
WORKDIR $SRC/mine
RUN [ -d .clusterfuzzlite ] || { url=$(sed -n 's/^main_repo: //p' project.yaml) && \
    find . -mindepth 1 -delete && git clone --depth 1 "$url" .; }
RUN cp .clusterfuzzlite/build.sh $SRC/
